/** Who a person is, and the lists of people that a config names. */
@NullMarked
package dev.sluice.domain.identity;

import org.jspecify.annotations.NullMarked;
