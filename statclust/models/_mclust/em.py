"""EM for one model and one number of components, with R's stopping rule."""

import math
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from statclust._core.frames import Floats
from statclust.models._mclust.covariance_kernels import least
from statclust.models._mclust.covariances import (
    M_STEPS,
    WITHOUT_PRIOR,
    Control,
    Covariances,
    SingularError,
    Step,
    is_diagonal,
)
from statclust.models._mclust.em_kernels import fill_posteriors
from statclust.models._mclust.moments import case_ranges, moments
from statclust.models._mclust.prior import Prior

# R leaves these models' parameters one M-step behind their memberships.
_NEVER_REFRESHED = ("VEE", "EVE", "VVE", "VEV")
# Some of R's steps are not maxima, so EM can circle. It gives up this long after its best.
_PATIENCE = 1000


@dataclass(frozen=True)
class Mixture:
    #: With the noise last, if there is any.
    proportions: Floats
    means: Floats
    covariances: Covariances | None
    noise_density: float | None

    def memberships(self, x: Floats, z: Floats | None = None) -> tuple[Floats, float]:
        """The E-step and the log-likelihood, for variables in rows. It overwrites any `z`."""
        (g, d), n = self.means.shape, x.shape[1]
        offsets = np.log(self.proportions)
        if self.covariances is None:
            whiteners = np.empty((0, 1, d))
        else:
            offsets[:g] -= (d * math.log(2 * math.pi) + self.covariances.log_determinants()) / 2
            whiteners = np.ascontiguousarray(self.covariances.whiteners())
        if self.noise_density is not None:
            offsets[g] += math.log(self.noise_density)
        z = np.empty((len(offsets), n)) if z is None else z
        loglik = 0.0
        for first, last in case_ranges(n, g * (whiteners.shape[1] * d + 10)):
            loglik += fill_posteriors(x, self.means, whiteners, offsets, z, first, last)
        return z, loglik

    def matrices(self) -> Floats:
        """Each component's covariance matrix."""
        g, d = self.means.shape
        shared = 0.0 if self.covariances is None else self.covariances.matrices()
        return np.zeros((g, d, d)) + shared


@dataclass(frozen=True)
class Fit:
    mixture: Mixture
    z: Floats
    loglik: float
    converged: bool = True


@dataclass(frozen=True)
class Estimator:
    model: str
    control: Control
    prior: Prior | None
    noise_density: float | None

    def maximise(
        self, x: Floats, z: Floats, previous: Covariances | None = None, within_em: bool = False
    ) -> Mixture:
        counts, has_noise = z.sum(axis=1), self.noise_density is not None
        g = len(z) - 1 if has_noise else len(z)
        # In four of R's models, the noise too must not empty.
        watched = counts if self.model in WITHOUT_PRIOR else counts[:g]
        if not least(watched) > math.sqrt(self.control.eps):
            raise SingularError
        found, extra = moments(x, z[:g], counts[:g], is_diagonal(self.model)), 0.0
        if self.prior is not None:
            found, extra = self.prior.applied(self.model, found, within_em)
            # R divides this one variance by all the cases, noise included.
            extra += counts[g:].sum() if self.model == "E" else 0
        covariances = M_STEPS[self.model](Step(found, self.control, previous, extra))
        proportions = np.maximum(counts / z.shape[1], sys.float_info.min)
        if self.control.equal_pro:
            proportions[:g] = (1 - proportions[g:].sum()) / g
        return Mixture(proportions, found.means, covariances, self.noise_density)

    def iterate(self, x: Floats, z: Floats, checkpoint: Callable[[], None]) -> Fit:
        """From an M-step on `z`, which is overwritten, until the log-likelihood settles."""
        covariances, previous, highest, peak = None, math.inf, -math.inf, 0
        for iteration in range(self.control.itmax):
            checkpoint()
            mixture = self.maximise(x, z, covariances, within_em=True)
            z, loglik = mixture.memberships(x, z)
            if not math.isfinite(loglik):
                raise SingularError
            if abs(loglik - previous) <= self.control.tol * (1 + abs(loglik)):
                return Fit(mixture, z, loglik)
            if loglik > highest + self.control.tol:
                highest, peak = loglik, iteration
            elif iteration - peak > _PATIENCE:
                break
            covariances, previous = mixture.covariances, loglik
        return Fit(mixture, z, loglik, converged=False)

    def refreshed(self, x: Floats, fit: Fit, from_subset: bool) -> Fit:
        """R ends on one more M-step, after a subset or if the proportions are still moving."""
        lag = np.square(fit.mixture.proportions - fit.z.mean(axis=1)).sum()
        is_exempt = self.model in _NEVER_REFRESHED or self.noise_density is not None
        if is_exempt or (lag <= math.sqrt(Control.eps) and not from_subset):
            return fit
        last = replace(self, control=Control(equal_pro=self.control.equal_pro))
        try:
            return replace(fit, mixture=last.maximise(x, fit.z))
        except SingularError:
            return fit
