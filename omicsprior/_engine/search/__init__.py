"""A cheap search among rival modes. It chooses the starts, and which factors are sparse."""
