"""Multivariate analysis of variance."""

from statclust.discriminant._manova import views  # Importing the views registers them.
