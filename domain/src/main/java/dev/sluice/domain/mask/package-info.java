/** Which names are masked, and masking them inside a value tree. */
@NullMarked
package dev.sluice.domain.mask;

import org.jspecify.annotations.NullMarked;
