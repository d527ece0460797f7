"""The base class of every model. It stands alone so that a run answered from the cache need not import NumPy."""

from pydantic import BaseModel, ConfigDict


class Frozen(BaseModel):
    # defer_build: a run pays only for the validators of the models that it meets.
    model_config = ConfigDict(frozen=True, extra="forbid", arbitrary_types_allowed=True, defer_build=True)
