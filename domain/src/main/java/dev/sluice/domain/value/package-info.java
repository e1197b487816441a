/** The value tree that every engine's data passes through. */
@NullMarked
package dev.sluice.domain.value;

import org.jspecify.annotations.NullMarked;
