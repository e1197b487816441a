/** A database's structure: what stores report of it, and what a caller is shown. */
@NullMarked
package dev.sluice.application.catalog;

import org.jspecify.annotations.NullMarked;
