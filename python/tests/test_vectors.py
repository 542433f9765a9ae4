import gc

import numpy as np
import pytest
from gensim.models import KeyedVectors

from phrasemark import Vectors


def test_the_matrix_is_a_read_only_view_that_outlives_its_table():
    vectors = Vectors(map(str, range(50_000)), np.arange(200_000).reshape(-1, 4))
    matrix = vectors.matrix
    assert np.shares_memory(matrix, vectors.matrix) and not matrix.flags.owndata
    with pytest.raises(ValueError, match="WRITEABLE"):
        matrix.flags.writeable = True
    del vectors
    gc.collect()
    assert matrix.dtype == np.float32 and (matrix.ravel() == np.arange(200_000)).all()


@pytest.mark.parametrize("dtype", ["f2", "f8", ">f4", "i1"])
def test_any_layout_of_numbers_gives_the_same_rows(dtype):
    assert Vectors(np.array(["a", "b"]), np.array([[1, 3], [2, 4]], dtype).T).matrix.tolist() == [[1, 2], [3, 4]]


def test_words_are_looked_up_as_the_tasks_do():
    vectors = Vectors(["paris"], [[1, 2]])
    assert vectors["PARIS"].tolist() == [1, 2] and "rome" not in vectors and list(vectors) == ["paris"]
    with pytest.raises(KeyError):
        vectors["rome"]


def test_gensim_takes_and_gives_the_same_table():
    vectors = Vectors(["a", "é", "c"], [[1, 0], [0.9, 0.1], [0, 1]])
    keyed = vectors.to_gensim()
    assert keyed.most_similar("a")[0][0] == "é"
    vectors.save("v.bin")
    for other in (
        Vectors.from_gensim(keyed),
        Vectors.from_gensim(KeyedVectors.load_word2vec_format("v.bin", binary=True)),
    ):
        assert other.words == vectors.words and (other.matrix == vectors.matrix).all()
    assert Vectors.load("v.bin").matrix.tobytes() == vectors.matrix.tobytes()


@pytest.mark.parametrize(
    ("words", "matrix", "kind", "message"),
    [
        (["a", "a"], [[1], [2]], ValueError, "given twice"),
        (["a"], [[np.nan]], ValueError, "not finite"),
        (["a", "b"], [[1, 2]], ValueError, "shape"),
        (["a"], [[1j]], TypeError, "complex"),
        ("ab", [[1], [2]], TypeError, "one string"),
    ],
)
def test_a_wrong_table_is_refused(words, matrix, kind, message):
    with pytest.raises(kind, match=message):
        Vectors(words, matrix)
