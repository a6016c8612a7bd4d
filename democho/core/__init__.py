"""What every layer uses: errors, limits, records and their formats, and safe writing."""
