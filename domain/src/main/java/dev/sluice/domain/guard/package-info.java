/** What every guard takes and gives: a request in, what it needs out. */
@NullMarked
package dev.sluice.domain.guard;

import org.jspecify.annotations.NullMarked;
