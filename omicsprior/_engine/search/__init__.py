"""A cheap search among rival modes. It only chooses where each chain starts."""
