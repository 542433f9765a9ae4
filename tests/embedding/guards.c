/* The library's refusals, its rules of ownership, and its threads. It runs in the folder of fixtures. */

#include <phrasemark.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition)                                                                      \
    if (!(condition)) {                                                                       \
        fprintf(stderr, "line %d: %s (%s)\n", __LINE__, #condition, phrasemark_last_error()); \
        exit(1);                                                                              \
    }
#define REFUSED(call, status, words) \
    CHECK((call) == PHRASEMARK_STATUS_##status && strstr(phrasemark_last_error(), words))
#define THREADS 4

static const char TEXT[] = "She lived in New\nYork.";

static void check_loading(void) {
    static uint8_t bytes[1 << 20];
    FILE *file = fopen("tagger-2.bin", "rb");
    size_t length = fread(bytes, 1, sizeof bytes, file);
    fclose(file);

    PhrasemarkTagger *tagger;
    CHECK(phrasemark_tagger_load(bytes, length, &tagger) == PHRASEMARK_STATUS_OK);
    phrasemark_tagger_free(tagger);
    REFUSED(phrasemark_tagger_load(bytes, length - 1, &tagger), DAMAGED, "damaged");
    CHECK(tagger == NULL);
    bytes[12] = 99;
    REFUSED(phrasemark_tagger_load(bytes, length, &tagger), NEWER_FORMAT, "upgrade");
    REFUSED(phrasemark_tagger_load(NULL, 0, &tagger), WRONG_KIND, "not a phrasemark tagger");
    REFUSED(phrasemark_tagger_load(NULL, 1, &tagger), INVALID_ARGUMENT, "bytes");
    REFUSED(phrasemark_tagger_load(bytes, length, NULL), INVALID_ARGUMENT, "out");
    REFUSED(phrasemark_tagger_open(NULL, &tagger), INVALID_ARGUMENT, "path");
    REFUSED(phrasemark_tagger_open("absent", &tagger), UNREADABLE_FILE, "absent: ");
    REFUSED(phrasemark_tagger_open("classifier-1.bin", &tagger), WRONG_KIND, "classifier-1.bin: ");
}

static void *tag_on_a_thread(void *tagger) {
    PhrasemarkEntities *entities;
    CHECK(*phrasemark_last_error() == 0);
    REFUSED(phrasemark_tag(tagger, "Zo\xeb", 3, 0, &entities), INVALID_TEXT, "at byte 2");
    CHECK(phrasemark_tag(tagger, TEXT, strlen(TEXT), PHRASEMARK_WRAPPED, &entities) == PHRASEMARK_STATUS_OK);
    return entities;
}

static void check_tagging(void) {
    PhrasemarkTagger *tagger;
    PhrasemarkEntities *entities;
    CHECK(phrasemark_tagger_english(&tagger) == PHRASEMARK_STATUS_OK);
    CHECK(strcmp(phrasemark_tagger_type(tagger, 2), "PER") == 0 && !phrasemark_tagger_type(tagger, 3));
    REFUSED(phrasemark_tag(NULL, TEXT, 3, 0, &entities), INVALID_ARGUMENT, "tagger");
    REFUSED(phrasemark_tag(tagger, TEXT, (size_t)-1, 0, &entities), INVALID_ARGUMENT, "length");
    REFUSED(phrasemark_tag(tagger, TEXT, 3, 2, &entities), INVALID_ARGUMENT, "flags");
    CHECK(phrasemark_tag(tagger, NULL, 0, 0, &entities) == PHRASEMARK_STATUS_OK);
    CHECK(phrasemark_entities_count(entities) == 0 && !phrasemark_entities_get(entities, 0));
    phrasemark_entities_free(entities);

    pthread_t threads[THREADS];
    void *found[THREADS];
    for (int i = 0; i < THREADS; i++) {
        CHECK(pthread_create(&threads[i], NULL, tag_on_a_thread, tagger) == 0);
    }
    for (int i = 0; i < THREADS; i++) {
        CHECK(pthread_join(threads[i], &found[i]) == 0);
    }
    phrasemark_tagger_free(tagger);
    for (int i = 0; i < THREADS; i++) {
        const PhrasemarkEntity *entity = phrasemark_entities_get(found[i], 0);
        CHECK(entity && entity->start == 13 && entity->end == 21 && strcmp(entity->type_name, "LOC") == 0);
        phrasemark_entities_free(found[i]);
    }
}

static void check_classifying(void) {
    PhrasemarkClassifier *classifier;
    PhrasemarkLabels *labels;
    PhrasemarkText texts[] = {{"Will it rain?", 13}, {"", 0}};
    CHECK(phrasemark_classifier_open("classifier-1.bin", &classifier) == PHRASEMARK_STATUS_OK);
    CHECK(phrasemark_classifier_text_count(classifier) == 1);
    CHECK(strcmp(phrasemark_classifier_label(classifier, 0), "food") == 0);
    CHECK(!phrasemark_classifier_label(classifier, 3));
    REFUSED(phrasemark_classify(classifier, texts, 2, &labels), INVALID_ARGUMENT, "takes one text");
    CHECK(phrasemark_classify_top(classifier, texts, 1, SIZE_MAX, &labels) == PHRASEMARK_STATUS_OK);
    phrasemark_classifier_free(classifier);
    CHECK(phrasemark_labels_count(labels) == 3 && strcmp(phrasemark_labels_get(labels, 0)->name, "weather") == 0);
    phrasemark_labels_free(labels);
    REFUSED(phrasemark_classifier_load((const uint8_t *)TEXT, 9, &classifier), WRONG_KIND, "classifier");
}

int main(void) {
    check_loading();
    check_tagging();
    check_classifying();
    phrasemark_tagger_free(NULL);
    phrasemark_entities_free(NULL);
    phrasemark_classifier_free(NULL);
    phrasemark_labels_free(NULL);
    CHECK(strchr(phrasemark_version(), '.'));
    return 0;
}
