"""A data lake for the convention gap in Hanabi.

__init__.pyi lists the public names. Each is imported when it is first used, so that `import cgap`
is instant.
"""

import lazy_loader

from cgap.base.paths import PACKAGE, TOP_LEVEL

if TOP_LEVEL != PACKAGE:
    __path__.append(str(TOP_LEVEL))

__version__ = "0.3.0"
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
