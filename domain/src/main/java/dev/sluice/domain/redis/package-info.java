/** The Redis guard. */
@NullMarked
package dev.sluice.domain.redis;

import org.jspecify.annotations.NullMarked;
