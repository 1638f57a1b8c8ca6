#include "io/roles/names.h"

#include "io/bytes/name-words.h"

#include <string.h>

#define FEATURES (1 << PLT_ROWS_ARE_FEATURES)
#define STEPS (1 << PLT_ROWS_ARE_STEPS)
#define DRAWS (1 << PLT_ROWS_ARE_DRAWS)
#define ALL (FEATURES | STEPS | DRAWS)

/* Endings that leave a name's meaning as it is. The rest of the name is its stem. */
#define NUMBERING "id|ids|index|idx|ix|ind|no|nr|num|number|name|label|code|key"
#define COUNTING "count|counter"
#define UNITS "s|sec|secs|seconds|ms|msec|us|ns|min|h|nm|um|cm|hz|ev|kev|bp|kb|deg|utc"

#define GENOMIC                                                                                    \
  "gene|genes|geneid|transcript|tx|exon|exonic|cds|chrom|chromosome|chr|genomic|peak|contig|"      \
  "ensembl|entrez|entrezid|hugo|symbol|locus|probe|refseq"

typedef bool (*WordTest) (const PltNameWords *words, const char *phrases);

typedef struct
{
  PltNameHints hint;
  uint32_t meanings; /* A bit for each PltRowMeaning under which it holds. */
  WordTest test;
  const char *phrases;
} Rule;

static const Rule stem_rules[] = {
  { PLT_NAMED_GROUP, STEPS, plt_words_end_with,
    "sequence|seq|episode|ep|trial|trajectory|traj|demo|demonstration|rollout|take|recording" },
  { PLT_NAMED_GROUP, DRAWS, plt_words_end_with, "chain|chains|walker|walkers|replicate|replica" },
  { PLT_NAMED_CLASS, ALL, plt_words_are,
    "run|rep|repeat|repetition|replicate|block|session|subject|subj|participant|user|patient|"
    "group|batch|class|label|category|cluster|condition|type|task|file|filename|name|experiment|"
    "dataset|seed|fold|split" },
  { PLT_NAMED_CLASS, STEPS, plt_words_are,
    "clip|segment|track|stroke|series|example|gesture|activity|letter|shape|sample|person" },
  { PLT_NAMED_CLASS, FEATURES, plt_words_are,
    "target|digit|sex|gender|treatment|plate|site|station|cell type|celltype|diagnosis|outcome" },
  { PLT_NAMED_TIME, STEPS | DRAWS, plt_words_end_with,
    "time|timestamp|timestamps|stamp|datetime|walltime|simtime|elapsed|uptime" },
  { PLT_NAMED_TIME, STEPS, plt_words_are,
    "t|ts|times|sec|secs|second|seconds|ms|millis|milliseconds|micros|clock|date|zeit|temps|"
    "tiempo|tempo|tijd|utime|sample time fine|sample time coarse" },
  { PLT_NAMED_COUNTER, STEPS | DRAWS, plt_words_are,
    "step|steps|timestep|time step|sample|index|idx|row|i|n|k|count|counter|iteration|iter|it|"
    "tick|ticks|no|nr|num|number" },
  { PLT_NAMED_COUNTER, STEPS, plt_words_are, "frame|frames|scan|packet" },
  { PLT_NAMED_COUNTER, DRAWS, plt_words_are,
    "draw|draws|state|gen|generation|sweep|cycle|epoch|t|mcmc step|mcmc iteration" },
  { PLT_NAMED_ENTITY, FEATURES, plt_words_are,
    GENOMIC "|feature|otu|asv|taxon|protein|compound|metabolite|sample|cell|barcode|patient|"
            "subject|participant|user|item|document|doc|term|name|row|index|idx|no|nr|number|code|"
            "key|record|case|fips|zip|pixel|voxel" },
  { PLT_NAMED_AXIS, FEATURES, plt_words_end_with,
    "wave|wavelength|wavelengths|wave length|wavenumber|wave number|wl|lambda|nm|mz|m "
    "z|mass|frequency|"
    "freq|hz|energy|ev|kev|ppm|shift|time|timestamp|t|rt|date|year|day|hour|theta|angle|q|depth|"
    "channel|bin|band|frame|step|x|diameter|size" },
};

static const Rule name_rules[] = {
  { PLT_NAMED_LIKE_TIME, STEPS, plt_words_start_with, "time|timestamp" },
  { PLT_NAMED_DATE_PART, FEATURES | STEPS, plt_words_are,
    "year|month|day|weekday|day of week|day of year|doy|hour|minute" },
  { PLT_NAMED_DATE_PART, STEPS, plt_words_end_with, "nsec|nsecs|nanosec|usec|usecs|sub frame" },
  { PLT_NAMED_MESSAGE_HEADER, STEPS, plt_words_include,
    "header seq|header frame id|child frame id|stamp sec|stamp secs|stamp nsec|stamp nsecs|"
    "stamp nanosec" },
  { PLT_NAMED_WEIGHT, DRAWS, plt_words_are,
    "weight|weights|importance weight|importance weights|sample weight|multiplicity" },
  { PLT_NAMED_LOG_WEIGHT, DRAWS, plt_words_are,
    "log weight|log weights|logweight|logweights|ln weight|logwt|log importance weight" },
  { PLT_NAMED_ID, ALL, plt_words_end_with,
    "id|ids|identifier|uid|uuid|accession|entrez|entrezid|entrezgene|entrez gene|geneid|taxid|"
    "sampleid|userid|rowid|pmid|serial|serial number|barcode" },
  { PLT_NAMED_ID, FEATURES, plt_words_end_with, "code|key" },
  { PLT_NAMED_GENOMIC, FEATURES, plt_words_include, GENOMIC },
  { PLT_NAMED_CHROMOSOME, FEATURES, plt_words_are,
    "chr|chrom|chromosome|chromosome name|seqname|seqnames|contig|strand" },
  { PLT_NAMED_POSITION, FEATURES, plt_words_end_with,
    "start|end|stop|begin|pos|position|start bp|end bp|tss|tes|summit|chromstart|chromend" },
  { PLT_NAMED_LENGTH, FEATURES, plt_words_end_with,
    "length|len|length bp|length kb|genelength|efflength|gene size|width" },
  { PLT_NAMED_DIMENSION, FEATURES, plt_words_end_with,
    "height|weight|depth|diameter|area|breadth|volume|thickness" },
  { PLT_NAMED_GC, FEATURES, plt_words_end_with,
    "gc|gc content|gccontent|gc percent|gc pct|gc fraction|gc frac|gc ratio" },
  { PLT_NAMED_PROPERTY, FEATURES, plt_words_are,
    "pvalue|p value|pval|p val|padj|p adj|adj p val|p val adj|fdr|qvalue|q value|qval|log fc|logfc|"
    "log cpm|fold change|base mean|lfc se|ave expr|latitude|longitude|lat|lon|mappability|"
    "num otus" },
  { PLT_NAMED_PEAK_PROPERTY, FEATURES, plt_words_end_with,
    "mz|m z|mzmin|mzmax|mzmed|rtmin|rtmax|rtmed|average rt|retention time|retention index|npeaks|"
    "mol weight|unique peptides|sequence coverage" },
  { PLT_NAMED_STATISTIC, FEATURES, plt_words_are,
    "stat|statistic|t|b|f|lr|z|se|score|dispersion|rt|charge|mass" },
  { PLT_NAMED_GENOMIC, FEATURES, plt_words_are, "eff length|effective length" },
  { PLT_NAMED_COVARIATE, FEATURES, plt_words_are, "age|age years|income|duration|progress|poc" },
  { PLT_NAMED_ENDING, STEPS, plt_words_are,
    "done|dones|next done|is done|terminal|terminals|is terminal|terminated|truncated|is last|"
    "episode end" },
  { PLT_NAMED_TOTAL, ALL, plt_words_include,
    "total|totals|tot|sum|sums|subtotal|rowsum|rowsums|summe|gesamt|totale|totaal|somme|suma" },
  { PLT_NAMED_TOTAL, ALL, plt_words_are, "all|overall|all samples" },
  { PLT_NAMED_SUMMARY, ALL, plt_words_include, "mean|means|average|avg|rowmean|rowmeans" },
  { PLT_NAMED_SUMMARY, FEATURES, plt_words_are,
    "median|max|maximum|min|minimum|sd|std|stdev|std dev|standard "
    "deviation|var|variance|percent|percentage|"
    "pct|share|proportion" },
  { PLT_NAMED_TOTAL_VARIABLE, FEATURES, plt_words_are, "mass|tnmoc|tnmhc|nmoc|nmhc|tvoc|tsp" },
  { PLT_NAMED_DESCRIPTION, FEATURES, plt_words_are, "description" },
};

/* A number in a name nearly always makes it one of many: S12, state[2], time_3. */
static const Rule numbered_name_rules[] = {
  { PLT_NAMED_AXIS, FEATURES, plt_words_start_with, "2 theta|wavenumber|raman shift|cm 1" },
  { PLT_NAMED_PROPERTY, FEATURES, plt_words_end_with, "log 2 fold change|log 2 fc" },
  { PLT_NAMED_TOTAL_VARIABLE, FEATURES, plt_words_are, "pm 1|pm 2 5|pm 25|pm 10" },
  { PLT_NAMED_TOTAL, ALL, plt_words_start_with, "total|sum|subtotal" },
  { PLT_NAMED_TOTAL, ALL, plt_words_end_with, "total|sum|subtotal" },
};

static PltNameHints
apply (const Rule *rules, size_t n_rules, const PltNameWords *words, PltRowMeaning rows)
{
  PltNameHints hints = 0;

  for (const Rule *rule = rules; rule < rules + n_rules; rule++)
    if ((rule->meanings & (1U << rows)) && rule->test (words, rule->phrases))
      hints |= rule->hint;
  return hints;
}

PltNameHints
plt_name_hints (const char *name, PltRowMeaning rows)
{
  const PltNameWords words = plt_name_words (name);
  PltNameWords stem = words;

  if (strpbrk (words.text, G_CSET_DIGITS) != NULL)
    return apply (numbered_name_rules, G_N_ELEMENTS (numbered_name_rules), &words, rows);
  if (rows == PLT_ROWS_ARE_DRAWS && plt_words_include (&words, "per")) /* per_chain is no chain. */
    return 0;
  if (!plt_words_drop_end (&stem,
                           rows == PLT_ROWS_ARE_FEATURES ? NUMBERING : NUMBERING "|" COUNTING))
    plt_words_drop_end (&stem, UNITS);
  return apply (stem_rules, G_N_ELEMENTS (stem_rules), &stem, rows)
         | apply (name_rules, G_N_ELEMENTS (name_rules), &words, rows);
}

bool
plt_names_log_weights (const char *name)
{
  const PltNameWords words = plt_name_words (name);

  return plt_words_include (&words, "log|ln|lw|logw|logwt|logweight|logweights");
}
