"""Node trees and drivers, from code."""
