"""Understanding callers with the built-in models, which need no key and no other service."""
