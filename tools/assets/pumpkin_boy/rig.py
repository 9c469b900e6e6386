"""Armatures and animations for Blender objects, in glTF's axes."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import bpy
from mathutils import Euler, Vector

from tools.assets.pumpkin_boy.mesh import TO_BLENDER, Triple

FPS = 24


@dataclass(frozen=True)
class Key:
    """How far a bone or a node is from its rest."""

    turn: Triple = (0, 0, 0)
    move: Triple = (0, 0, 0)
    scale: Triple = (1, 1, 1)


Pose = Mapping[str, Key]


def skin(node: bpy.types.Object, bones: Mapping[str, tuple[str, Triple]]) -> bpy.types.Object:
    """Binds a mesh to a new armature. Each bone has a parent's name, or "", and a joint."""
    rig = bpy.data.objects.new("rig", bpy.data.armatures.new("rig"))
    bpy.context.collection.objects.link(rig)
    bpy.context.view_layer.objects.active = rig
    bpy.ops.object.mode_set(mode="EDIT")
    for name, (parent, joint) in bones.items():
        bone = rig.data.edit_bones.new(name)
        bone.head = TO_BLENDER @ Vector(joint)
        # A bone that points straight up has glTF's axes for its own.
        bone.tail = bone.head + Vector((0, 0, 0.1))
        bone.parent = rig.data.edit_bones.get(parent)
    bpy.ops.object.mode_set(mode="OBJECT")
    node.parent = rig
    node.modifiers.new("skin", "ARMATURE").object = rig
    return rig


def stash(node: bpy.types.Object, name: str) -> None:
    """Moves the current action to a track. Tracks of one name export as one animation."""
    action = node.animation_data.action
    action.name = name
    for curve in action.fcurves:
        for point in curve.keyframe_points:
            point.interpolation = "LINEAR"
    track = node.animation_data.nla_tracks.new()
    track.name = name
    track.strips.new(name, 0, action)
    node.animation_data.action = None


def animate_bones(
    rig: bpy.types.Object, name: str, seconds: float, pose: Callable[[float], Pose]
) -> None:
    """Records `pose`, a function of the share of the animation that has passed."""
    frames = round(seconds * FPS)
    for frame in range(frames + 1):
        keys = pose(frame / frames)
        for bone in rig.pose.bones:
            key = keys.get(bone.name, Key())
            bone.rotation_quaternion = Euler(key.turn).to_quaternion()
            bone.location = key.move
            bone.scale = key.scale
            for channel in ("rotation_quaternion", "location", "scale"):
                bone.keyframe_insert(channel, frame=frame)
    stash(rig, name)
    for bone in rig.pose.bones:
        bone.matrix_basis.identity()


def animate_node(
    node: bpy.types.Object, name: str, seconds: float, motion: Callable[[float], Key]
) -> None:
    """Records the turn and the move of `motion`, as `animate_bones` does a pose."""
    frames = round(seconds * FPS)
    rest = node.location.copy()
    for frame in range(frames + 1):
        key = motion(frame / frames)
        node.rotation_euler = TO_BLENDER @ Vector(key.turn)
        node.location = rest + TO_BLENDER @ Vector(key.move)
        node.keyframe_insert("rotation_euler", frame=frame)
        node.keyframe_insert("location", frame=frame)
    stash(node, name)
    node.location = rest
    node.rotation_euler = (0, 0, 0)
