"""What a fit says beyond itself: new samples' scores, missing cells, and links to `obs`."""
