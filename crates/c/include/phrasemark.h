/*
 * phrasemark: taggers of named entities, and classifiers of texts.
 *
 * Text     is UTF-8, given with its length in bytes. It needs no NUL at its end, and is not kept.
 * Errors   are statuses. After one, the `out` pointer is NULL and phrasemark_last_error() has a message.
 * Handles  that come through an `out` pointer are yours, to pass once to the matching `_free` function.
 *          Any other pointer that is returned is borrowed from the handle that it came from.
 * Threads  may share a handle, since no call but `_free` changes one. Each call runs on its caller's thread.
 */

#ifndef PHRASEMARK_H
#define PHRASEMARK_H

/* cbindgen writes this file from the Rust source, in `just header`. */

#include <stddef.h>
#include <stdint.h>

/**
 * A flag for tagging: a line break is a space, and a blank line ends a paragraph. Without it, each
 * line is a paragraph.
 */
#define PHRASEMARK_WRAPPED 1

/**
 * How a call ended. A later release may add other errors.
 */
typedef enum PhrasemarkStatus {
  /**
   * It worked.
   */
  PHRASEMARK_STATUS_OK = 0,
  /**
   * A pointer is NULL, or a classifier was given the wrong number of texts.
   */
  PHRASEMARK_STATUS_INVALID_ARGUMENT = 1,
  /**
   * A text is not UTF-8.
   */
  PHRASEMARK_STATUS_INVALID_TEXT = 2,
  /**
   * A file could not be read.
   */
  PHRASEMARK_STATUS_UNREADABLE_FILE = 3,
  /**
   * The bytes are not a model of the kind that was asked for.
   */
  PHRASEMARK_STATUS_WRONG_KIND = 4,
  /**
   * The model comes from a later release.
   */
  PHRASEMARK_STATUS_NEWER_FORMAT = 5,
  /**
   * The model is truncated or damaged.
   */
  PHRASEMARK_STATUS_DAMAGED = 6,
  /**
   * The library was built without the English tagger.
   */
  PHRASEMARK_STATUS_NOT_BUILT_IN = 7,
  /**
   * The library has a fault. Its handles can still be used.
   */
  PHRASEMARK_STATUS_INTERNAL = 8,
} PhrasemarkStatus;

/**
 * A classifier of texts, or of pairs of texts.
 */
typedef struct PhrasemarkClassifier PhrasemarkClassifier;

/**
 * The entities that one call found, in order. They may outlive their tagger.
 */
typedef struct PhrasemarkEntities PhrasemarkEntities;

/**
 * The labels that one call gave, likeliest first. They may outlive their classifier.
 */
typedef struct PhrasemarkLabels PhrasemarkLabels;

/**
 * A tagger of named entities.
 */
typedef struct PhrasemarkTagger PhrasemarkTagger;

/**
 * A text in UTF-8.
 */
typedef struct PhrasemarkText {
  /**
   * Its first byte. It may be NULL if `length` is 0.
   */
  const char *data;
  /**
   * Its length in bytes.
   */
  size_t length;
} PhrasemarkText;

/**
 * A label with its score. A later release may add fields at its end.
 */
typedef struct PhrasemarkLabel {
  /**
   * The label.
   */
  const char *name;
  /**
   * The probability that it is right.
   */
  double score;
} PhrasemarkLabel;

/**
 * An entity. A later release may add fields at its end.
 */
typedef struct PhrasemarkEntity {
  /**
   * Its type, such as "PER".
   */
  const char *type_name;
  /**
   * The offset of its first byte in its text.
   */
  size_t start;
  /**
   * The offset of the byte after its last.
   */
  size_t end;
  /**
   * How likely it is that its edges and type are right, from 0 to 1.
   */
  double score;
  /**
   * Which of the call's texts it is in, from 0.
   */
  size_t text_index;
} PhrasemarkEntity;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * The library's version, such as "0.1.0". It lasts as long as the program.
 */
const char *phrasemark_version(void);

/**
 * Loads a classifier from a file that `phrasemark classify train` wrote. The path is UTF-8, and ends
 * in NUL.
 */
enum PhrasemarkStatus phrasemark_classifier_open(const char *path,
                                                 struct PhrasemarkClassifier **out);

/**
 * Loads a classifier from the bytes of such a file, which are not kept.
 */
enum PhrasemarkStatus phrasemark_classifier_load(const uint8_t *bytes,
                                                 size_t length,
                                                 struct PhrasemarkClassifier **out);

/**
 * Frees a classifier. NULL is ignored.
 */
void phrasemark_classifier_free(struct PhrasemarkClassifier *classifier);

/**
 * One of the labels that a classifier can give, or NULL past the last.
 */
const char *phrasemark_classifier_label(const struct PhrasemarkClassifier *classifier,
                                        size_t index);

/**
 * The number of texts in a classifier's input: 1, or 2 for a pair.
 */
size_t phrasemark_classifier_text_count(const struct PhrasemarkClassifier *classifier);

/**
 * Labels one input, which is one text or a pair. It gets its likeliest label; or, from a classifier
 * that gives a text several, each that scores at least 0.5. A blank input gets none.
 */
enum PhrasemarkStatus phrasemark_classify(const struct PhrasemarkClassifier *classifier,
                                          const struct PhrasemarkText *texts,
                                          size_t count,
                                          struct PhrasemarkLabels **out);

/**
 * Gives the `top` likeliest labels of one input, whatever their scores.
 */
enum PhrasemarkStatus phrasemark_classify_top(const struct PhrasemarkClassifier *classifier,
                                              const struct PhrasemarkText *texts,
                                              size_t count,
                                              size_t top,
                                              struct PhrasemarkLabels **out);

/**
 * The number of labels.
 */
size_t phrasemark_labels_count(const struct PhrasemarkLabels *labels);

/**
 * One of the labels, or NULL past the last.
 */
const struct PhrasemarkLabel *phrasemark_labels_get(const struct PhrasemarkLabels *labels,
                                                    size_t index);

/**
 * Frees a list of labels. NULL is ignored.
 */
void phrasemark_labels_free(struct PhrasemarkLabels *labels);

/**
 * The message of the last call on this thread that failed, or "" if none has. It lasts until the
 * next one fails.
 */
const char *phrasemark_last_error(void);

/**
 * Loads the built-in tagger of people (PER), places (LOC) and organisations (ORG) in English.
 */
enum PhrasemarkStatus phrasemark_tagger_english(struct PhrasemarkTagger **out);

/**
 * Loads a tagger from a file that `phrasemark ner train` wrote. The path is UTF-8, and ends in NUL.
 */
enum PhrasemarkStatus phrasemark_tagger_open(const char *path, struct PhrasemarkTagger **out);

/**
 * Loads a tagger from the bytes of such a file, which are not kept.
 */
enum PhrasemarkStatus phrasemark_tagger_load(const uint8_t *bytes,
                                             size_t length,
                                             struct PhrasemarkTagger **out);

/**
 * Frees a tagger. NULL is ignored.
 */
void phrasemark_tagger_free(struct PhrasemarkTagger *tagger);

/**
 * One of the types that a tagger can find, or NULL past the last.
 */
const char *phrasemark_tagger_type(const struct PhrasemarkTagger *tagger, size_t index);

/**
 * Finds the entities of a text, which is one document. `flags` is 0 or PHRASEMARK_WRAPPED.
 */
enum PhrasemarkStatus phrasemark_tag(const struct PhrasemarkTagger *tagger,
                                     const char *text,
                                     size_t length,
                                     uint32_t flags,
                                     struct PhrasemarkEntities **out);

/**
 * Finds the entities of `count` texts. Short texts are tagged faster together than one by one.
 */
enum PhrasemarkStatus phrasemark_tag_many(const struct PhrasemarkTagger *tagger,
                                          const struct PhrasemarkText *texts,
                                          size_t count,
                                          uint32_t flags,
                                          struct PhrasemarkEntities **out);

/**
 * The number of entities.
 */
size_t phrasemark_entities_count(const struct PhrasemarkEntities *entities);

/**
 * One of the entities, or NULL past the last.
 */
const struct PhrasemarkEntity *phrasemark_entities_get(const struct PhrasemarkEntities *entities,
                                                       size_t index);

/**
 * Frees a list of entities. NULL is ignored.
 */
void phrasemark_entities_free(struct PhrasemarkEntities *entities);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* PHRASEMARK_H */
