/** Exports and saved queries. */
@NullMarked
package dev.sluice.it.export;

import org.jspecify.annotations.NullMarked;
