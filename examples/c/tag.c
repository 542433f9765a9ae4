#include <phrasemark.h>
#include <stdio.h>
#include <string.h>

int main(void) {
    const char *text = "Ada Lovelace lived in London.";
    PhrasemarkTagger *tagger = NULL;
    PhrasemarkEntities *entities = NULL;
    /* For your own: phrasemark_tagger_open("my.tagger", &tagger) */
    int failed = phrasemark_tagger_english(&tagger) || phrasemark_tag(tagger, text, strlen(text), 0, &entities);
    if (failed) {
        fprintf(stderr, "%s\n", phrasemark_last_error());
    }
    for (size_t i = 0; i < phrasemark_entities_count(entities); i++) {
        const PhrasemarkEntity *entity = phrasemark_entities_get(entities, i);
        int length = (int)(entity->end - entity->start);
        printf("%s %.*s %.2f\n", entity->type_name, length, text + entity->start, entity->score);
    }
    phrasemark_entities_free(entities);
    phrasemark_tagger_free(tagger);
    return failed;
}
