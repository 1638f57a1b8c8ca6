/* What a column's name suggests. A name settles nothing: the rules ask the content to agree. */
#pragma once

#include "io/roles/roles.h"

typedef enum
{
  PLT_NAMED_GROUP = 1 << 0,     /* episode_index, chain_id */
  PLT_NAMED_CLASS = 1 << 1,     /* subject, label, batch: a group, or only a property of one. */
  PLT_NAMED_TIME = 1 << 2,      /* t, Time (s), field.header.stamp */
  PLT_NAMED_LIKE_TIME = 1 << 3, /* time_to_contact */
  PLT_NAMED_COUNTER = 1 << 4,   /* frame_index, .iteration */
  PLT_NAMED_DATE_PART = 1 << 5, /* month, nsec */
  PLT_NAMED_MESSAGE_HEADER = 1 << 6, /* field.header.seq, of ROS */
  PLT_NAMED_WEIGHT = 1 << 7,
  PLT_NAMED_LOG_WEIGHT = 1 << 8,
  PLT_NAMED_ID = 1 << 9,      /* EntrezGeneID */
  PLT_NAMED_ENTITY = 1 << 10, /* gene, patient_no: what a row may be about. */
  PLT_NAMED_AXIS = 1 << 11,   /* wavelength */
  PLT_NAMED_GENOMIC = 1 << 12,
  PLT_NAMED_CHROMOSOME = 1 << 13,
  PLT_NAMED_POSITION = 1 << 14, /* Start, txEnd */
  PLT_NAMED_LENGTH = 1 << 15,
  PLT_NAMED_DIMENSION = 1 << 16, /* width, height: beside these a length is measured too. */
  PLT_NAMED_GC = 1 << 17,
  PLT_NAMED_PROPERTY = 1 << 18, /* padj, latitude: never one of a matrix's samples. */
  PLT_NAMED_TOTAL = 1 << 19,
  PLT_NAMED_SUMMARY = 1 << 20,        /* mean, max, sd */
  PLT_NAMED_TOTAL_VARIABLE = 1 << 21, /* PM2.5, TNMOC: receptor models fit it with its parts. */
  PLT_NAMED_DESCRIPTION = 1 << 22,
  PLT_NAMED_PEAK_PROPERTY = 1 << 23, /* row m/z, Unique peptides */
  PLT_NAMED_STATISTIC = 1 << 24,     /* stat, F: a property only beside another. */
  PLT_NAMED_ENDING = 1 << 25,        /* done, terminated */
  PLT_NAMED_COVARIATE = 1 << 26,     /* age, beside the answers to a survey. */
} PltNameHints;

PltNameHints plt_name_hints (const char *name, PltRowMeaning rows);

/* Whether a column that is known to hold weights has their logarithms. */
bool plt_names_log_weights (const char *name);
