/* The runner for C. README.md has its input and output. */

#define _POSIX_C_SOURCE 200809L
#include <phrasemark.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void require(PhrasemarkStatus status) {
    if (status != PHRASEMARK_STATUS_OK) {
        fprintf(stderr, "%s\n", phrasemark_last_error());
        exit(1);
    }
}

/* Decodes in place, up to a tab or the end of the line. */
static PhrasemarkText decode(char *field) {
    size_t length = 0;
    for (const char *at = field; *at != '\t' && *at != '\n'; at++) {
        char byte = *at;
        if (byte == '%') {
            char digits[] = {at[1], at[2], 0};
            byte = (char)strtol(digits, NULL, 16);
            at += 2;
        }
        field[length++] = byte;
    }
    return (PhrasemarkText){field, length};
}

static void classify(const char *model) {
    PhrasemarkClassifier *classifier;
    require(phrasemark_classifier_open(model, &classifier));
    char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, stdin) > 0) {
        char *tab = strchr(line, '\t');
        PhrasemarkText texts[] = {decode(line), tab ? decode(tab + 1) : (PhrasemarkText){0}};
        PhrasemarkLabels *labels;
        require(phrasemark_classify(classifier, texts, tab ? 2 : 1, &labels));
        printf("[");
        for (size_t i = 0; i < phrasemark_labels_count(labels); i++) {
            const PhrasemarkLabel *label = phrasemark_labels_get(labels, i);
            printf("%s[\"%s\",%.4f]", i ? "," : "", label->name, label->score);
        }
        printf("]\n");
        phrasemark_labels_free(labels);
    }
    free(line);
    phrasemark_classifier_free(classifier);
}

static void tag_batch(const PhrasemarkTagger *tagger, const PhrasemarkText *texts, size_t count) {
    PhrasemarkEntities *entities;
    require(count == 1 ? phrasemark_tag(tagger, texts->data, texts->length, 0, &entities)
                       : phrasemark_tag_many(tagger, texts, count, 0, &entities));
    size_t next = 0;
    for (size_t text = 0; text < count; text++) {
        const char *comma = "";
        const PhrasemarkEntity *entity;
        printf("[");
        for (; (entity = phrasemark_entities_get(entities, next)) && entity->text_index == text; next++) {
            printf("%s[\"%s\",%zu,%zu,%.4f]", comma, entity->type_name, entity->start, entity->end, entity->score);
            comma = ",";
        }
        printf("]\n");
    }
    phrasemark_entities_free(entities);
}

static void tag(const char *model, size_t batch) {
    PhrasemarkTagger *tagger;
    require(strcmp(model, "english") ? phrasemark_tagger_open(model, &tagger) : phrasemark_tagger_english(&tagger));
    PhrasemarkText *texts = calloc(batch, sizeof *texts);
    while (!feof(stdin)) {
        size_t count = 0;
        while (count < batch) {
            char *line = NULL;
            size_t capacity = 0;
            if (getline(&line, &capacity, stdin) <= 0) {
                free(line);
                break;
            }
            texts[count++] = decode(line);
        }
        tag_batch(tagger, texts, count);
        while (count) {
            free((void *)texts[--count].data);
        }
    }
    free(texts);
    phrasemark_tagger_free(tagger);
}

int main(int argc, char **argv) {
    if (argc != 4) {
        fprintf(stderr, "usage: tag|classify MODEL BATCH\n");
        return 2;
    }
    if (strcmp(argv[1], "tag") == 0) {
        tag(argv[2], strtoul(argv[3], NULL, 10));
    } else {
        classify(argv[2]);
    }
    return 0;
}
