"""Which places are alike in size, wealth and the toll of an epidemic: Riofrío et al.'s two-layer clustering."""
