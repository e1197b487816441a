/** The audit trail, as files. */
@NullMarked
package dev.sluice.adapter.state;

import org.jspecify.annotations.NullMarked;
