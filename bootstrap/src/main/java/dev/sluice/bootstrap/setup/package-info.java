/** What {@code init} does: drafts a first config, tries it and saves it. */
@NullMarked
package dev.sluice.bootstrap.setup;

import org.jspecify.annotations.NullMarked;
