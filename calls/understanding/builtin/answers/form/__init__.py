"""A turn that holds several values.

Each field claims the words that could be its value (`claims`, `names`, `phrases`). Words that several fields
claim go to the one that the wording favours, or to none (`shares`). `turn` reads each field from its share.
"""
