// Package docs holds the manual. Its tests run the tutorial and follow the links.
package docs
