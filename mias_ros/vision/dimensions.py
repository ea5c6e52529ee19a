"""The photo paper's 21 dimensions."""

DIMENSIONS: dict[str, tuple[str, float]] = {
    "height": ("L1", 0.006),
    "upper_arm_length": ("L2", 0.006),
    "forearm_length": ("L3", 0.006),
    "torso_height": ("L4", 0.005),
    "hip_height": ("L5", 0.007),
    "knee_height": ("L6", 0.003),
    "shoulder_width": ("A1", 0.008),
    "chest_width": ("A2", 0.008),
    "waist_width": ("A3", 0.007),
    "hip_width": ("A4", 0.007),
    "chest_depth": ("B1", 0.004),
    "waist_depth": ("B2", 0.004),
    "hip_depth": ("B3", 0.008),
    "thigh_depth": ("B4", 0.005),
    "calf_depth": ("B5", 0.005),
    "chest_girth": ("C1", 0.015),
    "waist_girth": ("C2", 0.011),
    "hip_girth": ("C3", 0.012),
    "upper_arm_girth": ("D1", 0.009),
    "mid_thigh_girth": ("D2", 0.009),
    "calf_girth": ("D3", 0.009),
}
"""By our name: the paper's code, and the greatest error that its Table 7 permits."""

METHODS = ("fit", "multi-ellipse", "ellipse")
"""The ways to them from photos. The first is the default."""
MOST_PHOTOS = 8
