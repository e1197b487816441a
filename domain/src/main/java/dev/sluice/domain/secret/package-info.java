/** Credentials, and keeping them out of text. */
@NullMarked
package dev.sluice.domain.secret;

import org.jspecify.annotations.NullMarked;
