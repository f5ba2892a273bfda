from django.db import models


class Unlisted(models.Model):
    """A table with no page of its own in the admin, and so no permissions."""

    class Meta:
        abstract = True
        default_permissions = ()
