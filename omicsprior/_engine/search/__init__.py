"""A cheap search among rival modes, to choose where each chain starts. It never touches the draws."""
