/** Limiting how often somebody may ask. */
@NullMarked
package dev.sluice.adapter.common.rate;

import org.jspecify.annotations.NullMarked;
