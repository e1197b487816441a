/** Where passwords come from: a fixed value, a command or the system's keyring. */
@NullMarked
package dev.sluice.bootstrap.secret;

import org.jspecify.annotations.NullMarked;
