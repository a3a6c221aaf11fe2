from ._correlations.views import correlation_flags as correlation_flags
from ._ftable import FlatTable as FlatTable
from ._profile.differences import moments as moments
