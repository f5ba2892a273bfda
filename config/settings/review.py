"""The review queue. docs/review.md explains the sample."""

from config.settings.base import env

CALLPATH_REVIEW_SAMPLE = env.float("CALLPATH_REVIEW_SAMPLE", 0.02)
