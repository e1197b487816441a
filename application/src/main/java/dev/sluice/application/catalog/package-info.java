/** A database's structure, as stores report it. */
@NullMarked
package dev.sluice.application.catalog;

import org.jspecify.annotations.NullMarked;
