#include "compare/compare-page.h"

#include "cards/card-page.h"
#include "figures/comparison.h"
#include "history/comparison.h"
#include "widgets/widgets.h"

G_DECLARE_FINAL_TYPE (PltCompared, plt_compared, PLT, COMPARED, PltFigureSource)

struct _PltCompared
{
  PltFigureSource parent_instance;

  GPtrArray *entries;
};

G_DEFINE_FINAL_TYPE (PltCompared, plt_compared, PLT_TYPE_FIGURE_SOURCE)

static const GPtrArray *
get_entries (PltFigureSource *source)
{
  return PLT_COMPARED (source)->entries;
}

static PltStamp
stamp (PltFigureSource *source, const PltFigureSpec *spec)
{
  const GPtrArray *entries = get_entries (source);
  PltStamp sum = { 0 };

  for (guint i = 0; i < entries->len; i++)
    {
      if (plt_run_entry_get_run (entries->pdata[i]) == NULL)
        return (PltStamp){ 0 };
      sum.data += plt_run_entry_get_revision (entries->pdata[i]);
    }
  return sum;
}

static PltFigure *
build (PltFigureRequest *request)
{
  return plt_comparison_build (request->spec, request->runs, request->entries->len, 0);
}

static PltFigureRequest *
request (PltFigureSource *source, const PltFigureSpec *spec)
{
  return plt_figure_request_new (get_entries (source), spec, build, NULL, NULL);
}

static void
plt_compared_finalize (GObject *object)
{
  g_ptr_array_unref (PLT_COMPARED (object)->entries);
  G_OBJECT_CLASS (plt_compared_parent_class)->finalize (object);
}

static void
plt_compared_class_init (PltComparedClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = plt_compared_finalize;
  PLT_FIGURE_SOURCE_CLASS (klass)->stamp = stamp;
  PLT_FIGURE_SOURCE_CLASS (klass)->request = request;
  PLT_FIGURE_SOURCE_CLASS (klass)->get_entries = get_entries;
}

static void
plt_compared_init (PltCompared *self)
{
}

GtkWidget *
plt_compare_page_new (PltRunStore *store, GPtrArray *entries)
{
  g_autoptr (PltCompared) source = g_object_new (plt_compared_get_type (), NULL);
  g_autoptr (GPtrArray) specs =
      plt_comparison_specs (plt_run_entry_get_record (entries->pdata[0])->kind);

  source->entries = g_ptr_array_ref (entries);
  for (guint i = 0; i < entries->len; i++)
    plt_connect (entries->pdata[i], "changed", plt_figure_source_changed, source);

  PltCardPage *page = plt_card_page_new (PLT_FIGURE_SOURCE (source));
  plt_card_page_add_section (page, NULL, specs);
  plt_card_page_prepend (page, plt_comparison_new (entries));
  return GTK_WIDGET (page);
}
