/** The Redis store. */
@NullMarked
package dev.sluice.adapter.redis;

import org.jspecify.annotations.NullMarked;
