"""The few nodes that are more than plain groups, found in one pass that all the rules on nodes share."""

from ...schema.appearance import PLAIN
from ...schema.nodes import DegreeOfFreedom, Feature, Geometry, LevelOfDetail, Switch, Transform
from ...schema.scene import Scene
from .context import RuleContext, cached_view


class NodeKinds:
    """Each is by node index, in the order of the nodes."""

    def __init__(self, scene: Scene) -> None:
        self.levels: dict[int, LevelOfDetail] = {}
        self.switches: dict[int, Switch] = {}
        self.dofs: dict[int, DegreeOfFreedom] = {}
        self.transforms: dict[int, Transform] = {}
        self.selectors: set[int] = set()  # switches and animations, whose children are alternatives
        self.styled: list[int] = []  # those with an appearance of their own
        for index, node in enumerate(scene.nodes):
            if node.transform:
                self.transforms[index] = node.transform
            if node.appearance is not PLAIN:
                self.styled.append(index)
            if type(node) is Geometry:
                if node.lod:
                    self.levels[index] = node.lod
                if node.dof:
                    self.dofs[index] = node.dof
                if node.switch:
                    self.switches[index] = node.switch
                if node.switch or node.animation:
                    self.selectors.add(index)
            elif type(node) is Feature and node.lod:
                self.levels[index] = node.lod


@cached_view
def kinds_of(context: RuleContext) -> NodeKinds:
    return NodeKinds(context.scene)
