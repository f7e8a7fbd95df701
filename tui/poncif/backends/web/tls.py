"""Which certificates an https connection trusts."""

import os
import ssl

import truststore

from poncif.errors import PoncifError


def tls_context() -> ssl.SSLContext:
    """The operating system's authorities, a company's own among them, and `SSL_CERT_FILE`'s."""
    context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    if extra := os.environ.get("SSL_CERT_FILE"):
        try:
            context.load_verify_locations(extra)
        except OSError as error:
            message = f"SSL_CERT_FILE names '{extra}', which is no file of certificates."
            raise PoncifError(message, hint="Correct it, or unset it.") from error
    return context
