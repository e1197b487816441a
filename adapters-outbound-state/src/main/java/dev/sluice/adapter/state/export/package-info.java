/** The export folder, and how a result is spelt in its files. */
@NullMarked
package dev.sluice.adapter.state.export;

import org.jspecify.annotations.NullMarked;
