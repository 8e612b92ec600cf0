"""The base of an estimator: scikit-learn's where version 1.6 or later is there, and else none."""

from typing import Any

from weft._arrays import NUMPY, Array, common_kind


class _Standalone:
    def _check_table(self, X: Array, reset: bool, least_rows: int) -> Array:
        """The library itself checks the shape and the values."""
        return X

    def _check_fitted(self) -> None:
        if not hasattr(self, "embedding_"):
            raise ValueError(f"this {type(self).__name__} is not fitted yet; call fit first")


try:
    from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
    from sklearn.utils.validation import check_is_fitted, validate_data
except ImportError:
    Transformer: Any = _Standalone
else:

    class _InScikitLearn(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
        def _check_table(self, X: Array, reset: bool, least_rows: int) -> Array:
            # Its check of an array would bring a GPU's to the host.
            is_foreign = common_kind(X) is not NUMPY
            demands = {"accept_sparse": "csr", "ensure_min_samples": least_rows}
            return validate_data(self, X, reset=reset, skip_check_array=is_foreign, **demands)

        def _check_fitted(self) -> None:
            check_is_fitted(self, "embedding_")

        def __sklearn_tags__(self) -> Any:
            tags = super().__sklearn_tags__()
            tags.input_tags.sparse = True
            tags.transformer_tags.preserves_dtype = ["float32"]
            return tags

    Transformer = _InScikitLearn
