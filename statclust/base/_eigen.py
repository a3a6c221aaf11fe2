"""`eigen`, by the LAPACK routines that ``?eigen`` names, and so with R's signs."""

from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from statclust._core import decompositions
from statclust._core.arguments import flag
from statclust._core.frames import NumericTable, as_frame, numeric_table
from statclust._core.generics import report_items
from statclust._core.memory import require_memory
from statclust._core.result import Result
from statclust._core.table_parts import nested, numbered
from statclust._core.types import Data
from statclust._entry.intake import column_types
from statclust._errors import StatclustError
from statclust._rformat import PrintOptions, r_lines
from statclust.reporting import Item, Table, Term, terms

_EPSILON = float(np.finfo(np.float64).eps)
# R drops imaginary parts that are all this small beside the real ones ("nearly real" in the case
# base/matrices).
_NEGLIGIBLE = 10 * _EPSILON


class Eigen(Result):
    """The eigenvalues and eigenvectors of a matrix.

    Attributes
    ----------
    values : array
        The eigenvalues, from the largest. Those of an asymmetric matrix go by absolute value, and
        may be complex.
    vectors : array or None
        An eigenvector of length 1 in each column, so that ``vectors[:, 0]`` is the first. It is
        None with ``only_values=True``.
    """

    values: NDArray[Any]
    vectors: NDArray[Any] | None

    report_title: ClassVar = Term("Eigenvalues and Eigenvectors")

    @property
    def r_class(self) -> str:  # type: ignore[override]
        return "" if self.vectors is None else "eigen"


def eigen(x: Data | float, symmetric: bool | None = None, only_values: bool = False) -> Eigen:
    """Find the eigenvalues and eigenvectors of a square matrix.

    Parameters
    ----------
    x : DataFrame or array
        The matrix, real or complex. Its labels are ignored.
    symmetric : bool, optional
        Whether `x` is symmetric, or Hermitian if it is complex. Only the lower triangle of such a
        matrix is read. By default `x` is tested.
    only_values : bool, default False
        Whether to leave out the vectors, which take most of the time.

    Returns
    -------
    Eigen
        The `values` from the largest, and the `vectors` in columns. Both are arrays.

    Notes
    -----
    In R, this is ``eigen``, whose order and signs it has. NumPy's ``eigh`` has the opposite order,
    and often other signs. Where two eigenvalues are equal, rounding errors decide their vectors,
    here as in R. They can also decide a sign for an asymmetric matrix, which is then now and again
    the opposite of R's.

    Examples
    --------
    >>> sc.eigen([[2, 1], [1, 2]])
    eigen() decomposition
    $values
    [1] 3 1
    <BLANKLINE>
    $vectors
              [,1]       [,2]
    [1,] 0.7071068 -0.7071068
    [2,] 0.7071068  0.7071068
    <BLANKLINE>
    """
    only_values, matrix = flag("only_values", only_values), square_matrix(x, "x", "eigen()", True)
    require_memory(6 * matrix.size, f"eigen() of {len(matrix):,} rows", "Use a smaller matrix.")
    if not (is_symmetric(matrix) if symmetric is None else flag("symmetric", symmetric)):
        return _of_asymmetric(matrix, only_values)
    if only_values:
        return Eigen(decompositions.eigenvalues(matrix), None)
    if np.iscomplexobj(matrix):
        from scipy.linalg import eigh

        values, vectors = eigh(matrix, driver="ev")
        return Eigen(values[::-1], vectors[:, ::-1])
    return Eigen(*decompositions.eigen(matrix))


def square_matrix(x: Any, argument: str, job: str, takes_complex: bool = False) -> NDArray[Any]:
    """Finite numbers, by position. One number is a matrix too."""
    if type(x) is np.ndarray and x.dtype == np.float64 and x.ndim == 2:
        table = numeric_table(x, argument)
    else:
        frame = as_frame([x] if np.isscalar(x) and not isinstance(x, str) else x, argument)
        if takes_complex and any(dtype.kind == "c" for dtype in column_types(frame)):
            table = NumericTable(frame.to_numpy(np.complex128), frame.index, frame.columns)
        else:
            table = numeric_table(frame, argument)
    n_rows, n_columns = table.values.shape
    if n_rows != n_columns:
        raise StatclustError(f"{argument} must be square, not {n_rows} by {n_columns}.")
    if np.count_nonzero(np.isfinite(table.values)) < table.values.size:
        table.refuse_infinite(job)
        table.refuse_missing(job, "Fill in the whole matrix.")
    return table.values


def is_symmetric(x: NDArray[Any], tolerance: float = 100 * _EPSILON) -> bool:
    """As ``?isSymmetric`` and ``?all.equal`` have it: by the mean error of unequal cells."""
    mirror = x.conj().T
    if not np.count_nonzero(differs := x != mirror):
        return True
    error, size = np.abs(x[differs] - mirror[differs]).mean(), np.abs(x[differs]).mean()
    # Tiny cells are judged by their absolute error, unless the whole matrix is tiny.
    unit = min(np.abs(x).max(), 1.0)
    return bool(error <= tolerance * (size if size > tolerance * unit else unit))


def _of_asymmetric(matrix: NDArray[Any], only_values: bool) -> Eigen:
    values, vectors = (np.linalg.eigvals(matrix), None) if only_values else np.linalg.eig(matrix)
    is_real = not np.iscomplexobj(matrix)
    if is_real and (np.abs(values.imag) <= _NEGLIGIBLE * np.abs(values.real)).all():
        if vectors is not None:
            # The two parts of a conjugate pair's vector span the plane of the repeated value.
            vectors = np.where(values.imag < 0, -vectors.imag, vectors.real)
        values = values.real
    order = np.argsort(-np.abs(values), kind="stable")
    return Eigen(values[order], None if vectors is None else vectors[:, order])


@r_lines.register
def _eigen_lines(x: Eigen, options: PrintOptions) -> list[str]:
    lines = r_lines({"values": x.values, "vectors": x.vectors}, options)
    return lines if x.vectors is None else ["eigen() decomposition", *lines]


@report_items.register
def _eigen_items(x: Eigen) -> list[Item]:
    numbers = numbered(len(x.values))

    def table(title: Term, values: NDArray[Any], columns: list[Any]) -> Table:
        if np.iscomplexobj(values):
            values = np.stack([values.real, values.imag], axis=2).reshape(len(values), -1)
            columns = nested(columns, terms("Real", "Imaginary"))
        return Table(title, values, numbers, columns)

    items: list[Item] = [table(Term("Eigenvalues"), x.values[:, None], [Term("Eigenvalue")])]
    return items if x.vectors is None else [*items, table(Term("Eigenvectors"), x.vectors, numbers)]
