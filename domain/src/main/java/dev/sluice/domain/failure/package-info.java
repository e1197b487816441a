/** Why a call did not succeed: a code that programs read and a message that corrects the caller. */
@NullMarked
package dev.sluice.domain.failure;

import org.jspecify.annotations.NullMarked;
