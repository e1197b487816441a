/** Rules compare what a call needs with its connection's policy. They can only refuse. */
@NullMarked
package dev.sluice.domain.rule;

import org.jspecify.annotations.NullMarked;
