import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import special

from wordtide.analysis.senses.predictor import Predictor, _gradients


@given(st.integers(0, 2**32 - 1))
def test_gradients_match_finite_differences(seed):
    rng = np.random.default_rng(seed)
    features, words, hidden, output = (rng.normal(size=shape) for shape in ((6, 5), (6, 3), (5, 4), (4, 3)))
    predictor = Predictor(None, None, None, None, hidden=hidden, output=output, usual=None)

    def loss():
        """The cross entropy of picking each use's own word from those of its batch."""
        return -special.log_softmax(predictor.guess(features) @ words.T, axis=1).trace()

    step = 1e-7
    for layer, gradient in zip((hidden, output), _gradients(predictor, features, words), strict=True):
        for place in np.ndindex(layer.shape):
            before = loss()
            layer[place] += step
            assert (loss() - before) / step == pytest.approx(gradient[place], abs=1e-3)
            layer[place] -= step
