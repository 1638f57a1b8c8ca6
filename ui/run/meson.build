widgets_sources += files(
  'adjust-bar.c', 'headline.c', 'run-details.c', 'run-page.c', 'run-prompts.c', 'run-summary.c',
)
