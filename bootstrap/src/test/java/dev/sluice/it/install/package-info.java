/** The launcher, the installer and the release archive. */
@NullMarked
package dev.sluice.it.install;

import org.jspecify.annotations.NullMarked;
