/* A branch that holds one number, or a fixed array of them, for each entry of a tree. */
#pragma once

#include "io/root/key.h"

typedef enum
{
  PLT_ROOT_SIGNED,
  PLT_ROOT_UNSIGNED,
  PLT_ROOT_REAL,
} PltRootNumberType;

/* A run of consecutive entries. */
typedef struct
{
  int64_t first_entry, n_entries;
  int64_t seek, n_bytes;   /* Its record; */
  const uint8_t *embedded; /* or else its values, inside the tree's own record. */
} PltRootBasket;

typedef struct
{
  char *name;
  PltRootNumberType type;
  size_t width;    /* Of a number, in bytes. */
  size_t length;   /* Numbers in an entry; 0 if this is another sort of branch. */
  GArray *baskets; /* Of PltRootBasket, in order and without a gap. */
} PltRootBranch;

/* Reads a pointer to a branch of any class. One that contradicts itself fails the cursor. */
void plt_root_branch_parse (PltRootBranch *branch, PltRootCursor *cursor);
void plt_root_branch_clear (PltRootBranch *branch);

/* The number of entries in its baskets. */
int64_t plt_root_branch_count (const PltRootBranch *branch);

/* Whether the basket with this key has as many bytes as its entries need. */
bool plt_root_branch_fits (const PltRootBranch *branch, const PltRootKey *basket);
