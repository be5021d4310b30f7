"""Hashed features, linear classifiers, cross-validation and instance weighting. Nothing here knows of events."""
