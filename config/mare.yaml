# A mature mare: worn craters upon worn craters, on gentle relief. Its values are the defaults, which
# docs/configuration.md lists with their sources.
preset: mare
